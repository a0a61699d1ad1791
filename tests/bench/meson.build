executable('paper_query_speed', 'paper_query_speed.c', dependencies: rig)
executable('model_speed', 'model_speed.c', dependencies: core)
executable('robustness', 'robustness.c', dependencies: core)
executable('bare_network', 'bare_network.c', dependencies: core)
