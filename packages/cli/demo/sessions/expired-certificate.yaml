title: Staging certificate expired
project: infra
provider: claude
start: 2026-08-12T07:50:00Z
turns:
  - user: "curl to staging says SSL certificate problem: certificate has expired. isn't that automatic?"
    steps:
      - run: kubectl -n staging get events; kubectl -n staging describe challenge
        out: |
          {{kube 30}}
          Reason: Error presenting challenge: AccessDenied: not authorized to perform route53:ChangeResourceRecordSets
          State:  pending (29d)
      - read: modules/dns/cert-manager.tf
        text: |
          data "aws_iam_policy_document" "cert_manager" {
            statement {
              actions   = ["route53:ChangeResourceRecordSets"]
              resources = [aws_route53_zone.prod.arn]
            }
          }
      - think: Staging moved to its own zone, and the policy still names only prod.
      - say: >-
          It should be, but cert-manager has been failing to renew for 29 days. Staging moved to its own DNS
          zone and the IAM policy allows only the production zone, so the DNS challenge could never be
          written.
  - user: fix it
    steps:
      - edit: modules/dns/cert-manager.tf
        diff: |
          -    resources = [aws_route53_zone.prod.arn]
          +    resources = [aws_route53_zone.prod.arn, aws_route53_zone.staging.arn]
      - run: terraform -chdir=envs/staging apply -auto-approve && cmctl renew -n staging wildcard
        out: |
          {{terraform 30}}
          Apply complete! Resources: 0 added, 1 changed, 0 destroyed.
      - run: curl -sI https://api.staging.example.com/health | head -n 1
        out: |
          HTTP/2 200
      - say: The policy covers both zones and a new certificate has been issued.
  - user: I want to hear about this before it expires next time
    steps:
      - write: monitoring/certificates.yaml
        text: |
          - alert: CertificateExpiresSoon
            expr: certmanager_certificate_expiration_timestamp_seconds - time() < 14 * 86400
            for: 1h
      - commit: Let cert-manager renew staging and alert on expiry
      - say: >-
          `CertificateExpiresSoon` fires 14 days ahead. Renewal starts at 30 days, so it only goes off when
          something is stuck.
