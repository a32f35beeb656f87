"""Who is who: the people that an index holds, and which of them a typed name means."""
