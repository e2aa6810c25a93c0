"""What ``hermes bilinc`` and ``hermes memory setup bilinc`` ask, do and print."""
