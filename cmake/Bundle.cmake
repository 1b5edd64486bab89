# Copies the libraries that the binaries need into lib/kobushi, and makes them look nowhere else.
install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()")
install(RUNTIME_DEPENDENCY_SET needed DESTINATION lib/kobushi
  PRE_EXCLUDE_REGEXES "^ld-linux" "^libcuda\\.so" "^libnvidia"
  POST_EXCLUDE_REGEXES "^/lib" "^/usr/lib")

# MKL, cuDNN and LibTorch open these only while they run.
if(KOBUSHI_NETWORKS)
  foreach(name mkl_def mkl_mc3 mkl_avx2 mkl_avx512 mkl_vml_* cudnn_* nvrtc nvrtc-builtins)
    file(GLOB opened ${TORCH_INSTALL_PREFIX}/lib/lib${name}.so*)
    foreach(library ${opened})
      install(CODE "file(INSTALL \"${library}\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}/lib/kobushi\" FOLLOW_SYMLINK_CHAIN)")
    endforeach()
  endforeach()
  # A program that is built with an older GCC must still load this libstdc++.
  target_link_directories(kobushi INTERFACE $<INSTALL_INTERFACE:lib/kobushi>)
endif()

foreach(binary ${binaries})
  set(path $<IF:$<STREQUAL:${binary},kobushi>,lib,bin>/$<TARGET_FILE_NAME:${binary}>)
  install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${path}\" NEW_RPATH $ORIGIN/../lib/kobushi)")
endforeach()
