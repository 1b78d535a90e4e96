cmake_minimum_required(VERSION 3.16)
project(hardened C)
add_library(loops OBJECT loops.c)
add_executable(main main.c)
target_link_libraries(main loops)

enable_testing()
add_test(NAME passes COMMAND main)
set_tests_properties(passes PROPERTIES PASS_REGULAR_EXPRESSION "sum 39980")
# A status over 128 is a signal: the trap.
add_test(NAME traps COMMAND sh -c "./main fail; test $? -gt 128")
