#include <mpi.h>

int receive_in_c(double* buffer, MPI_Fint datatype, int peer) {
  MPI_Request request;
  MPI_Irecv(buffer, 1, MPI_Type_f2c(datatype), peer, 0, MPI_COMM_WORLD, &request);
  return MPI_Request_c2f(request);
}
