"""Lists of people, and what is known of them: forms, mentions over time, and companions."""
