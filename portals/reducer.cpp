#include <exception>
#include <utility>

#include "fallback.hpp"
#include "mpi_group.hpp"
#include "weft/portals.hpp"

namespace weft::portals {
namespace detail {

struct Session {
  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (finalized == 0 && communicator != MPI_COMM_NULL) {
      MPI_Comm_free(&communicator);
    }
  }

  MPI_Comm communicator = MPI_COMM_NULL;
  std::chrono::milliseconds timeout{};
  Group group{};
  Connection connection;
};

/// A call on the card, or in MPI.
struct Pending {
  explicit Pending(std::shared_ptr<Session> owner) : session(std::move(owner)) {}
  Pending(const Pending&) = delete;
  Pending& operator=(const Pending&) = delete;
  ~Pending() {
    try {
      wait();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): nobody asked for the result.
    }
  }

  bool test() {
    Endpoint* endpoint = session->connection.endpoint.get();
    if (ticket) {
      session->group.idle();
      return endpoint->test(*ticket);
    }
    if (endpoint != nullptr) {
      endpoint->progress();  // A peer may wait for a call that is queued here.
    }
    if (fallback) {
      try {
        if (fallback->test()) {
          fallback.reset();
        }
      } catch (const std::exception&) {
        fallback.reset();
        failure = std::current_exception();
      }
    }
    if (failure) {
      std::rethrow_exception(failure);
    }
    return !fallback;
  }

  void wait() {
    if (ticket) {
      session->connection.endpoint->wait(*ticket, session->timeout, session->group.idle);
      return;
    }
    while (!test()) {
      std::this_thread::yield();
    }
  }

  std::shared_ptr<Session> session;
  std::optional<Endpoint::Ticket> ticket;
  std::optional<Fallback> fallback;
  std::exception_ptr failure;
};

}  // namespace detail

namespace {

using detail::check_mpi;
using detail::Pending;
using detail::Session;

void check_buffer(const char* what, ConstBuffer buffer, const Type& type, Count count) {
  const ByteRange span = type.span(count);
  if (buffer.checked() &&
      (buffer.base() < 0 || span.first < -buffer.base() || buffer.size() < buffer.base() ||
       span.end > buffer.size() - buffer.base())) {
    throw Error(ErrorCode::buffer_too_small,
                std::string(what) + " has " + std::to_string(buffer.size()) + " bytes and base " +
                    std::to_string(buffer.base()) + ", and the data spans displacements " +
                    std::to_string(span.first) + " to " + std::to_string(span.end));
  }
  if (buffer.data() == nullptr && type.predefined()) {
    throw Error(ErrorCode::invalid_argument, std::string(what) + " is null");
  }
}

std::unique_ptr<Pending> start(const std::shared_ptr<Session>& session, detail::Call call, Op op) {
  const detail::Place place = session->group.place;
  if (call.root && (*call.root < 0 || *call.root >= place.ranks)) {
    throw Error(ErrorCode::invalid_argument, "root is " + std::to_string(*call.root) +
                                                 ", and must be from 0 to " +
                                                 std::to_string(place.ranks - 1));
  }
  const bool no_data = call.type.size() == 0 || call.count == 0;
  if (call.decision.verdict == Verdict::forbidden_op || op > Op::maxloc) {
    throw Error(ErrorCode::unsupported_op, "op is " + std::string(name(op)) +
                                               ", which MPI forbids in a reduction of this type");
  }
  if (no_data) {
    return nullptr;
  }
  if (call.source.data() == MPI_IN_PLACE) {
    call.source = call.target;
  }
  const bool gets_result = call.root.value_or(place.rank) == place.rank;
  check_buffer("source", call.source, call.type, call.count);
  if (gets_result) {
    check_buffer("target", call.target, call.type, call.count);
  }
  auto pending = std::make_unique<Pending>(session);
  if (call.decision.offload()) {
    pending->ticket = session->connection.endpoint->start(std::move(call));
  } else {
    pending->fallback.emplace(session->communicator, std::move(call), op, gets_result);
  }
  return pending;
}

}  // namespace

Request::Request() noexcept = default;
Request::Request(std::unique_ptr<Pending> pending) noexcept : pending_(std::move(pending)) {}
Request::Request(Request&&) noexcept = default;
Request& Request::operator=(Request&&) noexcept = default;
Request::~Request() = default;

bool Request::test() {
  if (pending_ && pending_->test()) {
    pending_.reset();
  }
  return !pending_;
}

void Request::wait() {
  if (pending_) {
    pending_->wait();
    pending_.reset();
  }
}

Reducer::Reducer(MPI_Comm communicator, const Settings& settings)
    : session_(std::make_shared<Session>()) {
  detail::check(settings);
  int inter = 0;
  if (communicator != MPI_COMM_NULL) {
    check_mpi(MPI_Comm_test_inter(communicator, &inter), "MPI_Comm_test_inter");
  }
  if (communicator == MPI_COMM_NULL || inter != 0) {
    throw Error(ErrorCode::invalid_argument,
                std::string("communicator is ") + (inter != 0 ? "an intercommunicator" : "null"));
  }
  check_mpi(MPI_Comm_dup(communicator, &session_->communicator), "MPI_Comm_dup");
  check_mpi(MPI_Comm_set_errhandler(session_->communicator, MPI_ERRORS_RETURN),
            "MPI_Comm_set_errhandler");
  session_->timeout = settings.timeout;
  session_->group = detail::group_of(session_->communicator);
  session_->connection = detail::connect(session_->group, settings, detail::open_card);
}

Reducer::~Reducer() = default;

Decision Reducer::decide(const Type& type, Count count, Op op) const {
  return session_->connection.decide(type, count, op);
}

const std::string& Reducer::obstacle() const noexcept { return session_->connection.obstacle; }

Request Reducer::iallreduce(const Type& type, Count count, ConstBuffer source, Buffer target,
                            Op op) {
  return Request(
      start(session_, {type, count, source, target, std::nullopt, decide(type, count, op)}, op));
}

Request Reducer::ireduce(const Type& type, Count count, ConstBuffer source, Buffer target, Op op,
                         int root) {
  return Request(start(session_, {type, count, source, target, root, decide(type, count, op)}, op));
}

void Reducer::allreduce(const Type& type, Count count, ConstBuffer source, Buffer target, Op op) {
  iallreduce(type, count, source, target, op).wait();
}

void Reducer::reduce(const Type& type, Count count, ConstBuffer source, Buffer target, Op op,
                     int root) {
  ireduce(type, count, source, target, op, root).wait();
}

}  // namespace weft::portals
