"""What the black-box tests of the ninja core share."""
