#include "suites/mpi.hpp"

int main(int argc, char** argv) { return weft::bench::run_program(argc, argv, nullptr); }
