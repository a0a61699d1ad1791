ui_files += files()
