// The benchmark with an MPI as a peer. Built once for each MPI, and run without a launcher.
#include <mpi.h>

#include <cstdlib>
#include <map>
#include <sstream>

#include "measure/mpi_host.hpp"
#include "suites/mpi.hpp"
#include "weft/mpi.hpp"

namespace weft::bench {
namespace {

/// Stays on this machine and opens no network port, unless the caller's environment says so.
void keep_local() {
  std::istringstream settings(WEFT_MPI_ENVIRONMENT);
  for (std::string name, value; std::getline(settings >> std::ws, name, '=') >> value;) {
    setenv(name.c_str(), value.c_str(), 0);
  }
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);  // One process needs no daemon.
  setenv("HWLOC_COMPONENTS", "-gl", 0);               // That plugin looks for X servers.
}

/// An error aborts the program, by MPI's default handler.
class HostMpi final : public Mpi {
 public:
  HostMpi() {
    keep_local();
    MPI_Init(nullptr, nullptr);
    name_ = host_name() + std::string(is_preloaded() ? preloaded_suffix : "");
  }
  ~HostMpi() override { MPI_Finalize(); }

  [[nodiscard]] std::string name() const override { return name_; }

  void enter_move(Trial& trial, const Workload& workload, Direction direction) const override {
    const std::shared_ptr<MPI_Datatype> owner(new MPI_Datatype(to_mpi(workload.type)),
                                              [](MPI_Datatype* type) {
                                                MPI_Type_free(type);
                                                delete type;
                                              });
    const auto count = static_cast<int>(workload.count);
    const auto size = static_cast<int>(workload.packed_bytes());
    if (direction == Direction::pack) {
      trial.enter(name_, [owner, type = *owner, count, size](const std::byte* from, std::byte* to) {
        int position = 0;
        MPI_Pack(from, count, type, to, size, &position, MPI_COMM_WORLD);
      });
    } else {
      trial.enter(name_, [owner, type = *owner, count, size](const std::byte* from, std::byte* to) {
        int position = 0;
        MPI_Unpack(from, size, &position, to, count, type, MPI_COMM_WORLD);
      });
    }
  }

  void enter_reduce(Trial& trial, Predefined type, int count, Op op) const override {
    const std::map<Op, MPI_Op> ops{
        {Op::sum, MPI_SUM},   {Op::prod, MPI_PROD}, {Op::min, MPI_MIN},      {Op::max, MPI_MAX},
        {Op::bxor, MPI_BXOR}, {Op::land, MPI_LAND}, {Op::maxloc, MPI_MAXLOC}};
    trial.enter(name_, [count, host_type = mpi_predefined(type), host_op = ops.at(op)](
                           const std::byte* from, std::byte* to) {
      MPI_Reduce_local(from, to, count, host_type, host_op);
    });
  }

  void enter_list_once(Trial& trial, std::span<const std::int32_t> list) const override {
    const auto count = static_cast<int>(list.size());
    enter_once(trial, count, [count, list](MPI_Datatype* type) {
      MPI_Type_create_indexed_block(count, 1, list.data(), MPI_DOUBLE, type);
    });
  }

  void enter_column_once(Trial& trial, int count, int stride) const override {
    enter_once(trial, count, [count, stride](MPI_Datatype* type) {
      MPI_Type_vector(count, 1, stride, MPI_DOUBLE, type);
    });
  }

 private:
  void enter_once(Trial& trial, int doubles, auto create) const {
    trial.enter(name_, [doubles, create](const std::byte* from, std::byte* to) {
      MPI_Datatype type = MPI_DATATYPE_NULL;
      create(&type);
      MPI_Type_commit(&type);
      int position = 0;
      MPI_Pack(from, 1, type, to, doubles * 8, &position, MPI_COMM_WORLD);
      MPI_Type_free(&type);
    });
  }

  std::string name_;
};

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {
  using namespace weft::bench;
  return run_program(argc, argv,
                     []() -> std::unique_ptr<Mpi> { return std::make_unique<HostMpi>(); });
}
