/* A halo exchange in plain MPI, with no word of weft in it. Compare:

       mpicc -O2 halo.c -o halo
       mpirun -n 2 ./halo
       mpirun -n 2 weft run --profile -- ./halo

   Each rank owns a cube of a periodic grid, and swaps its six faces with its neighbours. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { inner = 64, side = inner + 2, default_steps = 200 };

static double grid[side][side][side];

/* The cells of one plane across `axis`, without the edges. */
static MPI_Datatype plane(int axis, int position) {
  const int sizes[3] = {side, side, side};
  int subsizes[3] = {inner, inner, inner};
  int starts[3] = {1, 1, 1};
  subsizes[axis] = 1;
  starts[axis] = position;
  MPI_Datatype type;
  MPI_Type_create_subarray(3, sizes, subsizes, starts, MPI_ORDER_C, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  return type;
}

/* Sets the rank's own cells, and counts the face cells that differ from their owner's. */
static long visit(const int ranks[3], const int place[3], int set) {
  long wrong = 0;
  for (int cell = 0; cell < side * side * side; ++cell) {
    const int at[3] = {cell / (side * side), cell / side % side, cell % side};
    int outside = 0;
    double value = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const int length = ranks[axis] * inner;
      outside += at[axis] == 0 || at[axis] == side - 1;
      value = value * length + (place[axis] * inner + at[axis] - 1 + length) % length;
    }
    if (set && outside == 0) {
      grid[at[0]][at[1]][at[2]] = value;
    }
    wrong += grid[at[0]][at[1]][at[2]] != (outside <= 1 ? value : 0);
  }
  return wrong;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const long steps = argc > 1 ? strtol(argv[1], NULL, 10) : default_steps;
  const int periodic[3] = {1, 1, 1};
  int ranks[3] = {0, 0, 0};
  int place[3];
  int size;
  int rank;
  MPI_Comm comm;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Dims_create(size, 3, ranks);
  MPI_Cart_create(MPI_COMM_WORLD, 3, ranks, periodic, 0, &comm);
  MPI_Cart_coords(comm, rank, 3, place);
  visit(ranks, place, 1);

  /* Faces 0 and 1 are the low and the high one of axis 0, and so on. */
  MPI_Datatype border[6];
  MPI_Datatype halo[6];
  int neighbour[6];
  for (int face = 0; face < 6; ++face) {
    border[face] = plane(face / 2, face % 2 ? inner : 1);
    halo[face] = plane(face / 2, face % 2 ? inner + 1 : 0);
    MPI_Cart_shift(comm, face / 2, 1, &neighbour[face & ~1], &neighbour[face | 1]);
  }

  MPI_Barrier(comm);
  const double start = MPI_Wtime();
  for (long step = 0; step < steps; ++step) {
    MPI_Request requests[12];
    for (int face = 0; face < 6; ++face) {
      MPI_Irecv(grid, 1, halo[face], neighbour[face], face ^ 1, comm, &requests[face]);
    }
    for (int face = 0; face < 6; ++face) {
      MPI_Isend(grid, 1, border[face], neighbour[face], face, comm, &requests[6 + face]);
    }
    MPI_Status statuses[12];
    MPI_Waitall(12, requests, statuses);
  }
  const double seconds = MPI_Wtime() - start;

  long wrong = visit(ranks, place, 0);
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_LONG, MPI_SUM, comm);
  if (rank == 0) {
    printf("%ld exchanges, %.1f us each, %ld cells wrong\n", steps, seconds / (double)steps * 1e6,
           wrong);
  }
  for (int face = 0; face < 6; ++face) {
    MPI_Type_free(&border[face]);
    MPI_Type_free(&halo[face]);
  }
  MPI_Comm_free(&comm);
  MPI_Finalize();
  return wrong != 0;
}
