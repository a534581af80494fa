"""The motion front end: a gray picture in, boxes around what moves out."""
