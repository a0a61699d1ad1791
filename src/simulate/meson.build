src_files += files('draw.c', 'masks.c', 'naming.c', 'simulate.c', 'trial.c', 'truth.c')
