#include "weft/constructors.hpp"

#include <array>
#include <new>
#include <string>

#include "c/arguments.hpp"
#include "weft/builder.hpp"
#include "weft/notation.hpp"

using namespace weft;
using namespace weft::c;

struct weft_builder {
  TypeBuilder builder;
};

namespace {

using Handles = std::array<weft_type, static_cast<std::size_t>(Predefined::two_double_complex) + 1>;

// Never destroyed, so that the handles still work in an atexit function.
const Handles& predefined_handles() {
  alignas(Handles) static std::array<std::byte, sizeof(Handles)> storage;
  static const Handles* const table = [] {
    auto* handles = new (storage.data()) Handles;
    for (const PredefinedInfo& row : predefined_table()) {
      handles->at(static_cast<std::size_t>(row.id)).type = row.id;
    }
    return handles;
  }();
  return *table;
}

Counts per_block(const weft_count* list, weft_count count, const char* argument) {
  return list_in(list, count, argument, "count");
}

Counts per_dimension(const weft_count* list, weft_count ndims, const char* argument) {
  return list_in(list, ndims, argument, "ndims");
}

Order order_in(weft_order order) { return enum_in(order, Order::fortran, "order"); }

}  // namespace

const Type& weft::from_handle(const weft_type* handle) { return type_in(handle); }

weft_type* weft::to_handle(Type type) { return new weft_type{std::move(type)}; }

const weft_type* weft_type_of(weft_predefined predefined) {
  const weft_type* handle = nullptr;
  guarded([&] {
    handle =
        &predefined_handles()[static_cast<std::size_t>(predefined_in(predefined, "predefined"))];
  });
  return handle;
}

void weft_type_free(const weft_type* type) {
  if (type == nullptr) {
    return;
  }
  const std::optional<Predefined> predefined = type->type.predefined();
  if (!predefined || type != weft_type_of(static_cast<weft_predefined>(*predefined))) {
    delete type;
  }
}

weft_status weft_type_share(const weft_type* type, weft_type** out) {
  return answer(out, [&] { return type_in(type); });
}

weft_status weft_type_contiguous(weft_count count, const weft_type* type, weft_type** out) {
  return answer(out, [&] { return contiguous(count, type_in(type)); });
}

weft_status weft_type_vector(weft_count count, weft_count blocklength, weft_count stride,
                             const weft_type* type, weft_type** out) {
  return answer(out, [&] { return vector(count, blocklength, stride, type_in(type)); });
}

weft_status weft_type_hvector(weft_count count, weft_count blocklength, weft_count stride,
                              const weft_type* type, weft_type** out) {
  return answer(out, [&] { return hvector(count, blocklength, stride, type_in(type)); });
}

weft_status weft_type_indexed(weft_count count, const weft_count* blocklengths,
                              const weft_count* displacements, const weft_type* type,
                              weft_type** out) {
  return answer(out, [&] {
    return indexed(per_block(blocklengths, count, "blocklengths"),
                   per_block(displacements, count, "displacements"), type_in(type));
  });
}

weft_status weft_type_hindexed(weft_count count, const weft_count* blocklengths,
                               const weft_count* displacements, const weft_type* type,
                               weft_type** out) {
  return answer(out, [&] {
    return hindexed(per_block(blocklengths, count, "blocklengths"),
                    per_block(displacements, count, "displacements"), type_in(type));
  });
}

weft_status weft_type_indexed_block(weft_count count, weft_count blocklength,
                                    const weft_count* displacements, const weft_type* type,
                                    weft_type** out) {
  return answer(out, [&] {
    return indexed_block(blocklength, per_block(displacements, count, "displacements"),
                         type_in(type));
  });
}

weft_status weft_type_hindexed_block(weft_count count, weft_count blocklength,
                                     const weft_count* displacements, const weft_type* type,
                                     weft_type** out) {
  return answer(out, [&] {
    return hindexed_block(blocklength, per_block(displacements, count, "displacements"),
                          type_in(type));
  });
}

weft_status weft_type_struct(weft_count count, const weft_count* blocklengths,
                             const weft_count* displacements, const weft_type* const* types,
                             weft_type** out) {
  return answer(out, [&] {
    std::vector<Type> members;
    for (const weft_type* member : list_in(types, count, "types", "count")) {
      if (member == nullptr) {
        fail_null(("types[" + std::to_string(members.size()) + "]").c_str());
      }
      members.push_back(member->type);
    }
    return structure(per_block(blocklengths, count, "blocklengths"),
                     per_block(displacements, count, "displacements"), members);
  });
}

weft_status weft_type_subarray(weft_count ndims, const weft_count* sizes,
                               const weft_count* subsizes, const weft_count* starts,
                               weft_order order, const weft_type* type, weft_type** out) {
  return answer(out, [&] {
    return subarray(per_dimension(sizes, ndims, "sizes"),
                    per_dimension(subsizes, ndims, "subsizes"),
                    per_dimension(starts, ndims, "starts"), order_in(order), type_in(type));
  });
}

weft_status weft_type_darray(weft_count size, weft_count rank, weft_count ndims,
                             const weft_count* gsizes, const weft_distribution* distributions,
                             const weft_count* dargs, const weft_count* psizes, weft_order order,
                             const weft_type* type, weft_type** out) {
  return answer(out, [&] {
    std::vector<Distribution> kinds;
    for (const weft_distribution kind : list_in(distributions, ndims, "distributions", "ndims")) {
      kinds.push_back(enum_in(kind, Distribution::none, "an entry of distributions"));
    }
    std::vector<Darg> lengths;
    for (const weft_count darg : list_in(dargs, ndims, "dargs", "ndims")) {
      lengths.push_back(darg == WEFT_DISTRIBUTE_DFLT_DARG ? default_darg : darg);
    }
    return darray(size, rank, per_dimension(gsizes, ndims, "gsizes"), kinds, lengths,
                  per_dimension(psizes, ndims, "psizes"), order_in(order), type_in(type));
  });
}

weft_status weft_type_resized(const weft_type* type, weft_count lb, weft_count extent,
                              weft_type** out) {
  return answer(out, [&] { return resized(type_in(type), lb, extent); });
}

weft_status weft_type_dup(const weft_type* type, weft_type** out) {
  return answer(out, [&] { return weft::dup(type_in(type)); });
}

weft_status weft_type_strided(weft_count ndims, const weft_count* extents,
                              const weft_count* byte_strides, const weft_type* type,
                              weft_type** out) {
  return answer(out, [&] {
    return strided(per_dimension(extents, ndims, "extents"),
                   per_dimension(byte_strides, ndims, "byte_strides"), type_in(type));
  });
}

weft_status weft_type_parse(const char* text, weft_type** out) {
  return answer(out, [&] { return parse(text_in(text, "text")); });
}

weft_status weft_builder_create(weft_builder** out) {
  return answer(out, [] { return new weft_builder; });
}

weft_status weft_builder_add(weft_builder* builder, const weft_type* type, weft_count count,
                             weft_count displacement) {
  return guarded(
      [&] { required(builder, "builder").builder.add(type_in(type), count, displacement); });
}

weft_status weft_builder_add_strided(weft_builder* builder, const weft_type* type, weft_count count,
                                     weft_count displacement, weft_count stride) {
  return guarded([&] {
    required(builder, "builder").builder.add(type_in(type), count, displacement, stride);
  });
}

weft_status weft_builder_build(const weft_builder* builder, weft_type** out) {
  return answer(out, [&] { return required(builder, "builder").builder.build(); });
}

void weft_builder_free(weft_builder* builder) { delete builder; }
