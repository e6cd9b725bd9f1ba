"""A parallel FFT and its inverse. mpi4py-fft transposes with MPI_Alltoallw on subarrays."""

import numpy
from mpi4py import MPI
from mpi4py_fft import PFFT, newDistArray

shape = (24, 20, 18)
whole = numpy.random.default_rng(1).random(shape)
fft = PFFT(MPI.COMM_WORLD, shape, dtype=float)
mine = newDistArray(fft, False)
mine[:] = whole[fft.local_slice(False)]
for _ in range(3):
    spectrum = fft.forward(mine).copy()
    assert numpy.allclose(spectrum, (numpy.fft.rfftn(whole) / whole.size)[fft.local_slice(True)])
    assert numpy.allclose(fft.backward(spectrum), mine)
