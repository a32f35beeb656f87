"""Shows what a site would gain: its searches are sent as they are and as rewritten, and the answers compared."""
