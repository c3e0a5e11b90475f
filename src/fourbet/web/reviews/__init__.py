"""The Review page: imported hand histories, priced in the background."""
