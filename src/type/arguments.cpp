#include "type/arguments.hpp"

#include "type/node.hpp"

namespace weft::detail {
namespace {

using enum ArgumentKind;

constexpr Parameter count{"count", integer};
constexpr Parameter blocklength{"blocklength", integer};
constexpr Parameter blocklengths{"blocklengths", integers};
constexpr Parameter displacements{"displacements", integers};
constexpr Parameter byte_displacements{"displacements", integers, true};
constexpr Parameter element{"type", type};

constexpr Parameter of_dup[] = {element};
constexpr Parameter of_contiguous[] = {count, element};
constexpr Parameter of_vector[] = {count, blocklength, {"stride", integer}, element};
constexpr Parameter of_hvector[] = {count, blocklength, {"stride", integer, true}, element};
constexpr Parameter of_indexed[] = {blocklengths, displacements, element};
constexpr Parameter of_hindexed[] = {blocklengths, byte_displacements, element};
constexpr Parameter of_indexed_block[] = {blocklength, displacements, element};
constexpr Parameter of_hindexed_block[] = {blocklength, byte_displacements, element};
constexpr Parameter of_struct[] = {blocklengths, byte_displacements, {"types", types}};
constexpr Parameter of_subarray[] = {
    {"sizes", integers}, {"subsizes", integers}, {"starts", integers}, {"order", order}, element};
constexpr Parameter of_darray[] = {
    {"size", integer}, {"rank", integer},    {"gsizes", integers}, {"distributions", distributions},
    {"dargs", dargs},  {"psizes", integers}, {"order", order},     element};
constexpr Parameter of_resized[] = {element, {"lb", integer, true}, {"extent", integer, true}};

constexpr Constructor table[] = {
    {Combiner::dup, "dup", of_dup},
    {Combiner::contiguous, "contiguous", of_contiguous},
    {Combiner::vector, "vector", of_vector},
    {Combiner::hvector, "hvector", of_hvector},
    {Combiner::indexed, "indexed", of_indexed},
    {Combiner::hindexed, "hindexed", of_hindexed},
    {Combiner::indexed_block, "indexed_block", of_indexed_block},
    {Combiner::hindexed_block, "hindexed_block", of_hindexed_block},
    {Combiner::structure, "struct", of_struct},
    {Combiner::subarray, "subarray", of_subarray},
    {Combiner::darray, "darray", of_darray},
    {Combiner::resized, "resized", of_resized},
};

IntegerList blocklengths_of(const Listed& list) {
  if (!list.blocklengths.empty()) {
    return list.blocklengths;
  }
  return {std::vector<Count>(list.displacements.size(), list.blocklength), "blocklengths"};
}

Arguments struct_arguments(const Members& members) {
  std::vector<Count> counts;
  std::vector<Count> places;
  std::vector<Type> parts;
  for (const Member& member : members) {
    counts.push_back(member.count);
    places.push_back(member.displacement);
    parts.push_back(member.type);
  }
  return {IntegerList(counts, "blocklengths"), IntegerList(places, "displacements"),
          std::move(parts)};
}

}  // namespace

std::span<const Constructor> constructors() noexcept { return table; }

const Constructor& constructor(Combiner combiner) noexcept {
  return table[static_cast<std::size_t>(combiner) - 1];
}

Arguments arguments_of(const TypeNode& node) {
  const auto* strided = std::get_if<Strided>(&node.body);
  const auto* listed = std::get_if<Listed>(&node.body);
  switch (node.combiner) {
    case Combiner::dup:
      return {strided->type};
    case Combiner::contiguous:
      return {strided->blocklength, strided->type};
    case Combiner::vector:
    case Combiner::hvector:
      return {strided->count, strided->blocklength, node.given_stride, strided->type};
    case Combiner::indexed:
    case Combiner::hindexed:
      return {blocklengths_of(*listed), listed->displacements, listed->type};
    case Combiner::indexed_block:
    case Combiner::hindexed_block:
      return {listed->blocklength, listed->displacements, listed->type};
    case Combiner::structure:
      return struct_arguments(std::get<Members>(node.body));
    case Combiner::subarray:
    case Combiner::darray:
      return node.extras->arguments;
    case Combiner::resized:
      return {strided->type, node.lb, node.extent};
    case Combiner::named:
      break;
  }
  return {};
}

Type construct(Combiner combiner, const Arguments& arguments) {
  const auto number = [&](std::size_t at) { return std::get<Count>(arguments[at]); };
  const auto list = [&](std::size_t at) {
    return std::get<IntegerList>(arguments[at]).visit([](auto entries) { return Counts(entries); });
  };
  const auto part = [&](std::size_t at) -> const Type& { return std::get<Type>(arguments[at]); };
  switch (combiner) {
    case Combiner::dup:
      return dup(part(0));
    case Combiner::contiguous:
      return contiguous(number(0), part(1));
    case Combiner::vector:
      return vector(number(0), number(1), number(2), part(3));
    case Combiner::hvector:
      return hvector(number(0), number(1), number(2), part(3));
    case Combiner::indexed:
      return indexed(list(0), list(1), part(2));
    case Combiner::hindexed:
      return hindexed(list(0), list(1), part(2));
    case Combiner::indexed_block:
      return indexed_block(number(0), list(1), part(2));
    case Combiner::hindexed_block:
      return hindexed_block(number(0), list(1), part(2));
    case Combiner::structure:
      return structure(list(0), list(1), std::get<std::vector<Type>>(arguments[2]));
    case Combiner::subarray:
      return subarray(list(0), list(1), list(2), std::get<Order>(arguments[3]), part(4));
    case Combiner::darray:
      return darray(number(0), number(1), list(2),
                    std::get<std::vector<Distribution>>(arguments[3]),
                    std::get<std::vector<Darg>>(arguments[4]), list(5),
                    std::get<Order>(arguments[6]), part(7));
    case Combiner::resized:
      return resized(part(0), number(1), number(2));
    case Combiner::named:
      break;
  }
  return {};
}

}  // namespace weft::detail
