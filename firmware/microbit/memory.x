/* The nRF51822 of the first micro:bit. The last page of flash is kept for the provisioning record. */
MEMORY
{
  FLASH  : ORIGIN = 0x00000000, LENGTH = 255K
  RECORD : ORIGIN = 0x0003FC00, LENGTH = 1K
  RAM    : ORIGIN = 0x20000000, LENGTH = 16K
}

PROVISIONING_RECORD = ORIGIN(RECORD);
