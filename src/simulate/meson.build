src_files += files('draw.c', 'naming.c', 'simulate.c', 'trial.c', 'truth.c')
