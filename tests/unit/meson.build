# One program a name, from test_NAME.c.
unit_tests = [
  'base',
]

foreach name : unit_tests
  program = executable(
    'test_' + name,
    'test_' + name + '.c',
    c_args: '-Wno-sign-conversion', # g_assert_cmpmem holds its sizes in an int
    dependencies: core,
  )
  test(name, program, protocol: 'tap', timeout: 300)
endforeach
