"""What privmem is measured with. README.md here gives the method."""
