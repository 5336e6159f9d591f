"""What privmem knows of English."""
