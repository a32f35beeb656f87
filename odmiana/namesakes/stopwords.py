"""English words that say nothing of a person. In other languages only their frequency discounts such words."""

_LISTED = """
about above after again against all also and any are because been before being below between both but can could did
does doing down during each few for from further had has have having her here hers herself him himself his how into
its itself just may more most must new nor not now off once one only other our ours out over own same she should
some such than that the their theirs them then there these they this those through too two under until upon very was
were what when where which while who whom why will with would you your yours said says many much like well get see
use used using first last amp nbsp quot http https www com org net edu html htm php asp aspx cgi pdf index home page
pages site web click search contact copyright rights reserved privacy email mail welcome information
"""
STOPWORDS = frozenset(_LISTED.split())
