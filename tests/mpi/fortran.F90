! Swaps rows of a matrix through Fortran's bindings, and completes a receive that C has posted.
#ifdef F08
#define HANDLE(kind) type(kind)
#define VALUE_OF(handle) handle%MPI_VAL
#else
#define HANDLE(kind) integer
#define VALUE_OF(handle) handle
#endif
program rows
#ifdef F08
  use mpi_f08
#else
  use mpi
#endif
  use iso_c_binding
  implicit none
  interface
    integer(c_int) function receive_in_c(buffer, datatype, peer) bind(c)
      import
      real(c_double) :: buffer
      integer(c_int), value :: datatype, peer
    end function
  end interface
  integer, parameter :: n = 2000
  real(c_double), asynchronous :: a(5, n)
  HANDLE(MPI_Datatype) :: row
  HANDLE(MPI_Request) :: requests(2)
  integer :: rank, peer, error, step, i

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  peer = 1 - rank
  ! Each step's type is likely to get the handle of the one before.
  do step = 1, 4
    call MPI_Type_vector(n / step, 1, 5 * step, MPI_DOUBLE_PRECISION, row, error)
    call MPI_Type_commit(row, error)
    a = -1
    a(1, :) = [(i + 0.5d0 * rank, i = 1, n)]
    call MPI_Sendrecv(a(1, 1), 1, row, peer, 0, a(2, 1), 1, row, peer, 0, MPI_COMM_WORLD, &
                      MPI_STATUS_IGNORE, error)
    call MPI_Irecv(a(3, 1), 1, row, peer, 0, MPI_COMM_WORLD, requests(1), error)
    call MPI_Isend(a(1, 1), 1, row, peer, 0, MPI_COMM_WORLD, requests(2), error)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
    VALUE_OF(requests(1)) = receive_in_c(a(4, 1), VALUE_OF(row), peer)
    call MPI_Send(a(1, 1), 1, row, peer, 0, MPI_COMM_WORLD, error)
    call MPI_Wait(requests(1), MPI_STATUS_IGNORE, error)
    call MPI_Type_free(row, error)
    do i = 1, n
      if (mod(i - 1, step) == 0 .and. (i - 1) / step < n / step) then
        if (any(a(2:4, i) /= i + 0.5d0 * peer)) error stop "a wrong value arrived"
      else if (any(a(2:4, i) /= -1)) then
        error stop "a gap has changed"
      end if
    end do
    if (any(a(5, :) /= -1)) error stop "a gap has changed"
  end do
  call MPI_Finalize(error)
end program
