// A self-signed certificate, for a FakeProvider that serves HTTPS.
#ifndef GTEST_CTX_TESTS_MODEL_CERTIFICATE_H_
#define GTEST_CTX_TESTS_MODEL_CERTIFICATE_H_

#include <httplib.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <memory>
#include <string>

#include "tests/support/scratch_folder.h"

namespace gtest_ctx::test {

class Certificate {
 public:
  explicit Certificate(const std::string& certified_name = "IP:127.0.0.1") {
    X509* made = certificate_.get();
    X509_set_version(made, X509_VERSION_3);
    X509_gmtime_adj(X509_getm_notBefore(made), -3600);
    X509_gmtime_adj(X509_getm_notAfter(made), 3600);
    X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "O", MBSTRING_ASC,
                               reinterpret_cast<const unsigned char*>("test"), -1, -1, 0);
    X509_set_issuer_name(made, X509_get_subject_name(made));
    X509_set_pubkey(made, key_.get());
    X509_EXTENSION* name =
        X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, certified_name.c_str());
    X509_add_ext(made, name, -1);
    X509_EXTENSION_free(name);
    X509_sign(made, key_.get(), EVP_sha256());
    BIO* out = BIO_new_file(file().c_str(), "w");
    PEM_write_bio_X509(out, made);
    BIO_free(out);
  }

  std::string file() const { return folder_ / "certificate.pem"; }

  std::unique_ptr<httplib::Server> NewServer() const {
    return std::make_unique<httplib::SSLServer>(certificate_.get(), key_.get());
  }

 private:
  ScratchFolder folder_;
  std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key_{
      EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free};
  std::unique_ptr<X509, decltype(&X509_free)> certificate_{X509_new(), X509_free};
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_MODEL_CERTIFICATE_H_
