rig = declare_dependency(
  link_with: static_library('rig', 'clouds.c', 'rig.c', dependencies: core),
  include_directories: '.',
  dependencies: core,
)

# One program a name, from test_NAME.c.
unit_tests = [
  'audit',
  'base',
  'session_merge',
  'features_basics',
  'features_stored',
  'features_texture',
  'pictures',
  'regions',
  'replay',
  'session',
  'crash_safety',
  'shared_session',
  'graph',
  'graph_storage',
  'llgc',
  'ridge',
  'minrisk',
  'gfhf',
  'lnp',
  'mincut',
  'pairs',
  'paper_selectors',
]

foreach name : unit_tests
  program = executable(
    'test_' + name,
    'test_' + name + '.c',
    c_args: '-Wno-sign-conversion', # g_assert_cmpmem holds its sizes in an int
    dependencies: rig,
  )
  test(name, program, protocol: 'tap', timeout: 300)
endforeach

# For test_onnx.py.
executable('run_network', 'run_network.c', dependencies: core)
