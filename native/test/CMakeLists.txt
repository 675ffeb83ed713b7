# Each folder with a CMakeLists.txt adds fakes or helpers that the Java tests load from this build folder.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
file(GLOB FOLDERS CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(LIST_FILE ${FOLDERS})
  get_filename_component(FOLDER ${LIST_FILE} DIRECTORY)
  add_subdirectory(${FOLDER})
endforeach()
