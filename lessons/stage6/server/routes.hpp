// What each request means, and which requests are refused.
#pragma once

#include <httplib.h>

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "job_service.hpp"

namespace server {

inline constexpr std::size_t kLargestBody = 1024;
inline constexpr std::size_t kLongestJobMs = 600'000;
inline constexpr std::size_t kMostWorkers = 64;

enum class Http {
  ok = 200,
  accepted = 202,
  bad_request = 400,
  not_found = 404,
  length_required = 411,
  too_large = 413,
  unsupported_encoding = 415,
  unavailable = 503,
};

// A whole number up to `most`. A line end may follow, as in a file or after `echo`.
inline std::optional<std::size_t> number_in(std::string_view text, std::size_t most) {
  text = text.substr(0, text.find_last_not_of("\r\n") + 1);
  const char* const last = text.data() + text.size();
  std::size_t number = 0;
  const auto [stopped_at, error] = std::from_chars(text.data(), last, number);
  if (error != std::errc() || stopped_at != last || number > most) return std::nullopt;
  return number;
}

inline void reply(httplib::Response& response, Http status, const std::string& json) {
  response.status = static_cast<int>(status);
  response.set_content(json + "\n", "application/json");
}

// `why` is always our own text, never the client's, so it needs no escaping.
inline void refuse(httplib::Response& response, Http status, const std::string& why) {
  reply(response, status, R"({"error":")" + why + R"("})");
}

inline std::string json_of(const Counts& counts) {
  return R"({"workers":)" + std::to_string(counts.workers) +    //
         R"(,"accepted":)" + std::to_string(counts.accepted) +  //
         R"(,"refused":)" + std::to_string(counts.refused) +    //
         R"(,"done":)" + std::to_string(counts.done) +          //
         R"(,"cancelled":)" + std::to_string(counts.cancelled) + "}";
}

// The request's body as a number. If it is none, the request has been refused.
inline std::optional<std::size_t> body_number(const httplib::Request& request,
                                              httplib::Response& response, const std::string& unit,
                                              std::size_t most) {
  const std::optional<std::size_t> number = number_in(request.body, most);
  if (!number) {
    refuse(response, Http::bad_request,
           "the body must be a number of " + unit + " from 0 to " + std::to_string(most));
  }
  return number;
}

inline void add_routes(httplib::Server& http, JobService& jobs) {
  // [jobs]
  http.Post("/jobs", [&](const httplib::Request& request, httplib::Response& response) {
    const auto length = body_number(request, response, "milliseconds", kLongestJobMs);
    if (!length) return;
    if (const std::optional<std::size_t> id = jobs.submit(Milliseconds(*length))) {
      reply(response, Http::accepted, R"({"id":)" + std::to_string(*id) + "}");
    } else {
      response.set_header("Retry-After", "1");
      refuse(response, Http::unavailable, "the queue is full");
    }
  });
  // [/jobs]
  http.Put("/workers", [&](const httplib::Request& request, httplib::Response& response) {
    const auto wanted = body_number(request, response, "workers", kMostWorkers);
    if (!wanted) return;
    jobs.resize(*wanted);
    reply(response, Http::ok, json_of(jobs.counts()));
  });
  http.Get("/counts", [&](const httplib::Request& /*request*/, httplib::Response& response) {
    reply(response, Http::ok, json_of(jobs.counts()));
  });
}

// Some releases of the library apply their size limit only to a plain body of a declared length.
inline httplib::Server::HandlerResponse refuse_unknown_sizes(const httplib::Request& request,
                                                             httplib::Response& response) {
  const bool needs_length =
      request.has_header("Content-Length") || (request.method != "GET" && request.method != "HEAD");
  if (request.has_header("Content-Encoding")) {
    refuse(response, Http::unsupported_encoding, "the body must not be compressed");
  } else if (request.has_header("Transfer-Encoding") ||
             (needs_length && !number_in(request.get_header_value("Content-Length"), SIZE_MAX))) {
    refuse(response, Http::length_required, "send a body with a valid Content-Length");
  } else {
    return httplib::Server::HandlerResponse::Unhandled;
  }
  return httplib::Server::HandlerResponse::Handled;
}

// The library's own refusals come with no body.
inline void explain_refusal(const httplib::Request& /*request*/, httplib::Response& response) {
  if (!response.body.empty()) return;
  const auto status = static_cast<Http>(response.status);
  if (status == Http::not_found) {
    refuse(response, status, "the routes are POST /jobs, PUT /workers and GET /counts");
  } else if (status == Http::too_large) {
    refuse(response, status, "the body is larger than " + std::to_string(kLargestBody) + " bytes");
  } else {
    refuse(response, status, response.status < 500 ? "malformed request" : "the server failed");
  }
}

inline void add_limits(httplib::Server& http) {
  http.set_payload_max_length(kLargestBody);
  http.set_pre_routing_handler(refuse_unknown_sizes);
  http.set_error_handler(httplib::Server::Handler(explain_refusal));
  // One request a connection: the unread body of a refused one is never taken for the next, and a
  // client that has had its answer does not hold a thread, or the shutdown.
  http.set_keep_alive_max_count(1);
}

}  // namespace server
