"""One self-contained HTML page of an evaluation."""

REPORT_MARK = '<meta name="generator" content="motiondet">'
