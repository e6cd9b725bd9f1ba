# Finds Portals 4. To choose an installation, set Portals4_ROOT to its prefix.
#
#   Portals4_INCLUDE_DIR    holds portals4.h
#   Portals4_LIBRARY_DIR    holds the shared library
#   Portals4_SONAME         its name at run time, such as libportals.so.4

find_path(Portals4_INCLUDE_DIR portals4.h)
find_library(Portals4_LIBRARY libportals.so)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Portals4 REQUIRED_VARS Portals4_LIBRARY Portals4_INCLUDE_DIR)

if(Portals4_FOUND)
  file(REAL_PATH ${Portals4_LIBRARY} _portals4_file)
  cmake_path(GET _portals4_file PARENT_PATH Portals4_LIBRARY_DIR)
  string(REGEX REPLACE "^.*/([^/]*\\.so(\\.[0-9]+)?)[^/]*$" "\\1" Portals4_SONAME ${_portals4_file})
endif()
