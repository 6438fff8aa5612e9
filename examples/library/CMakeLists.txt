cmake_minimum_required(VERSION 3.18)
project(tune LANGUAGES C)

find_package(tenbin 1 REQUIRED)
add_executable(tune tune.c)
target_link_libraries(tune PRIVATE tenbin::tenbin)
