src_files += files()
