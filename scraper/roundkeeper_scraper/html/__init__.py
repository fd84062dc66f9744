"""What all engines that serve HTML share."""
