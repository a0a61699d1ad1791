# One program a name, from test_NAME.c.
unit_tests = [
  'base',
]

foreach name : unit_tests
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: core), protocol: 'tap')
endforeach
