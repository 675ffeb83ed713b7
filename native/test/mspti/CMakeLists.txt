# A fake CANN toolkit for each generation of MSPTI. <generation>/ is what ASCEND_HOME_PATH names.
add_compile_options(-O0)
set(CMAKE_CXX_VISIBILITY_PRESET default)

add_library(fake-cann SHARED fake_cann.cpp)
target_link_libraries(fake-cann PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
add_library(fake-mspti OBJECT fake_mspti.cpp fake_hooks.cpp)

foreach(GENERATION 2024 8.3 26.0 26.1 later)
  string(REPLACE "." "_" NAME ${GENERATION})
  set(FOLDER ${CMAKE_CURRENT_BINARY_DIR}/${GENERATION}/lib64)
  add_library(fake-mspti-${NAME} SHARED fake_exports.cpp)
  target_compile_definitions(fake-mspti-${NAME} PRIVATE GENERATION_${NAME})
  target_link_libraries(fake-mspti-${NAME} PRIVATE fake-mspti fake-cann)
  set_target_properties(fake-mspti-${NAME} PROPERTIES OUTPUT_NAME mspti LIBRARY_OUTPUT_DIRECTORY ${FOLDER})
  foreach(LIBRARY ascendalog profapi ascend_hal ascendcl)
    add_custom_command(TARGET fake-mspti-${NAME} POST_BUILD
      COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:fake-cann> ${FOLDER}/lib${LIBRARY}.so)
  endforeach()
endforeach()
