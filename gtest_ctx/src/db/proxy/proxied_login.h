// A watched login on PostgreSQL: a proxy, and an interpreter for each of its sessions.
#ifndef GTEST_CTX_DB_PROXY_PROXIED_LOGIN_H_
#define GTEST_CTX_DB_PROXY_PROXIED_LOGIN_H_

#include <memory>

#include "db/proxy/shadow.h"
#include "db/proxy/startup.h"
#include "db/watched_login.h"

namespace gtest_ctx::db::proxy {

struct InitialSettings {
  Settings of_every_session = {};
  Settings of_subject = {};  // With "{subject}" still in them.
};

std::unique_ptr<WatchedLogin> WatchThroughProxy(Upstream upstream, InitialSettings settings);

}  // namespace gtest_ctx::db::proxy

#endif  // GTEST_CTX_DB_PROXY_PROXIED_LOGIN_H_
