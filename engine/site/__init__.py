"""What a site has whatever is asked of it: place, fuels, prices, bills, readings and weather."""
