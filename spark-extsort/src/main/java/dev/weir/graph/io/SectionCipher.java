package dev.weir.graph.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.CipherInputStream;
import javax.crypto.CipherOutputStream;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.io.IOUtils;

/**
 * Encrypts one section at a time, as Spark encrypts a stream: a random IV, then AES-CTR. Spark's
 * own streams cannot seek, and opening one for each 4 KB section would create a cipher and direct
 * buffers every time. Not thread-safe.
 */
final class SectionCipher {
  private static final int IV_BYTES = 16;

  private final SecretKeySpec key;
  private final SecureRandom random = new SecureRandom();
  private final byte[] iv = new byte[IV_BYTES];
  private Cipher cipher;

  SectionCipher(byte[] key) {
    this.key = new SecretKeySpec(key, "AES");
  }

  /** Closing the returned stream ends the section and closes {@code out}. */
  OutputStream encrypt(OutputStream out) throws IOException {
    random.nextBytes(iv);
    out.write(iv);
    return new CipherOutputStream(out, initCipher(Cipher.ENCRYPT_MODE));
  }

  /** The returned stream may read past the end of the section, and need not be closed. */
  InputStream decrypt(InputStream in) throws IOException {
    IOUtils.readFully(in, iv);
    return new CipherInputStream(in, initCipher(Cipher.DECRYPT_MODE));
  }

  private Cipher initCipher(int mode) throws IOException {
    try {
      if (cipher == null) {
        cipher = Cipher.getInstance("AES/CTR/NoPadding");
      }
      cipher.init(mode, key, new IvParameterSpec(iv));
      return cipher;
    } catch (GeneralSecurityException e) {
      throw new IOException("Cannot initialize AES-CTR for spark.io.encryption.enabled: " + e, e);
    }
  }
}
