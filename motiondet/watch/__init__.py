"""Live cameras in, one alert for each drone out."""
