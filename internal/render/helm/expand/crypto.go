package expand

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"math/big"
	"slices"
	"text/template"
)

// certificate is what templates read as .Cert and .Key.
type certificate struct{ Cert, Key string }

// cryptoFunctions give well-formed keys and certificates that protect nothing. Ed25519 takes
// microseconds where RSA takes seconds, and signs without chance.
func (s steady) cryptoFunctions() template.FuncMap {
	return template.FuncMap{
		"genPrivateKey": func(string) (string, error) {
			made, err := s.certificate("key")
			return made.Key, err
		},
		"genCA":             func(name string, _ int) (certificate, error) { return s.certificate(name) },
		"genCAWithKey":      func(name string, _ int, _ string) (certificate, error) { return s.certificate(name) },
		"genSelfSignedCert": func(name string, _, _ []any, _ int) (certificate, error) { return s.certificate(name) },
		"genSelfSignedCertWithKey": func(name string, _, _ []any, _ int, _ string) (certificate, error) {
			return s.certificate(name)
		},
		"genSignedCert": func(name string, _, _ []any, _ int, _ certificate) (certificate, error) { return s.certificate(name) },
		"genSignedCertWithKey": func(name string, _, _ []any, _ int, _ certificate, _ string) (certificate, error) {
			return s.certificate(name)
		},
		"buildCustomCert": decodeCertificate,
		"encryptAES":      encryptWithoutChance,
	}
}

func (s steady) certificate(name string) (certificate, error) {
	seed := sha256.Sum256([]byte(name))
	key := ed25519.NewKeyFromSeed(seed[:])
	subject := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: name},
		NotBefore: steadyNow(), NotAfter: steadyNow().AddDate(100, 0, 0),
		IsCA: true, BasicConstraintsValid: true,
	}
	signed, err := x509.CreateCertificate(nil, subject, subject, key.Public(), key)
	if err != nil {
		return certificate{}, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	return certificate{
		Cert: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})),
		Key:  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})),
	}, err
}

func decodeCertificate(encodedCert, encodedKey string) (certificate, error) {
	cert, err := base64.StdEncoding.DecodeString(encodedCert)
	if err != nil {
		return certificate{}, err
	}
	key, err := base64.StdEncoding.DecodeString(encodedKey)
	return certificate{Cert: string(cert), Key: string(key)}, err
}

// encryptWithoutChance uses a vector of zeros, so that decryptAES still reads the result.
func encryptWithoutChance(password, text string) (string, error) {
	const keySize = 32
	key := make([]byte, keySize)
	copy(key, password)
	block, err := aes.NewCipher(key)
	if err != nil || text == "" {
		return "", err
	}
	padding := aes.BlockSize - len(text)%aes.BlockSize
	sealed := slices.Concat(make([]byte, aes.BlockSize), []byte(text), slices.Repeat([]byte{byte(padding)}, padding))
	cipher.NewCBCEncrypter(block, sealed[:aes.BlockSize]).CryptBlocks(sealed[aes.BlockSize:], sealed[aes.BlockSize:])
	return base64.StdEncoding.EncodeToString(sealed), nil
}
