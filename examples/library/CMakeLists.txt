cmake_minimum_required(VERSION 3.25)
project(Sing LANGUAGES CXX)

find_package(Kobushi 0.2 REQUIRED)
add_executable(sing sing.cpp)
target_link_libraries(sing PRIVATE Kobushi::kobushi)
