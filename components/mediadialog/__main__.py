from mediadialog.cli import main

main()
