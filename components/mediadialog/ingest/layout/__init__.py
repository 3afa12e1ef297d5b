"""From a document's text to labelled lines: furniture off, one style of label chosen, the result doubted."""
