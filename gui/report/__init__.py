"""The report dialog: details, sections and photos beside a preview, saved or printed."""
