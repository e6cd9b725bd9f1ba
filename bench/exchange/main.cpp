// Times the preload library between two ranks. docs/benchmarks.md has the commands.
#include <dlfcn.h>
#include <mpi.h>

#include <array>
#include <iostream>
#include <map>
#include <string>

#include "suites.hpp"

namespace {

bool is_preloaded() {
  Dl_info found{};
  return dladdr(dlsym(RTLD_DEFAULT, "MPI_Isend"), &found) != 0 &&
         std::string_view(found.dli_fname).find("libweft_preload") != std::string_view::npos;
}

std::string host_name() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
}

}  // namespace

int main(int argc, char** argv) {
  using namespace weft::bench;
  MPI_Init(&argc, &argv);
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const std::map<std::string, Table (*)(std::string_view)> suites = {
      {"layouts", exchange_layouts},
      {"blocks", exchange_blocks},
      {"overheads", exchange_overheads}};
  const auto suite = suites.find(argc > 1 ? argv[1] : "layouts");
  const bool usable = size == 2 && argc <= 3 && suite != suites.end() && is_preloaded();
  try {
    if (usable) {
      const Table table = suite->second(argc > 2 ? argv[2] : "");
      std::cout << (rank == 0 ? host_name() + "\n" + table.text() : "");
    } else if (rank == 0) {
      std::cerr << "usage: mpirun -n 2 weft run -- " << argv[0]
                << " [layouts|blocks|overheads] [FILTER]\n";
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return usable ? 0 : 2;
}
