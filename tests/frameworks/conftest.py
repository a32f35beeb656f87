# The projects import their frameworks, which are only in environments of their own.
collect_ignore = ["projects"]
