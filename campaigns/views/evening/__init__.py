"""The panels of Tonight, each with the views that its forms are sent to."""
