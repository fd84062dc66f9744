"""What the pictures show, and where. templates/pictures.html draws them. Lengths are percentages."""
