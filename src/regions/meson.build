src_files += files('borders.c', 'cut.c', 'imagery.c', 'merge.c', 'outlines.c', 'plan.c')
